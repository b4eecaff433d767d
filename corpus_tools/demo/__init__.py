"""What `tagcorpus demo` does."""
