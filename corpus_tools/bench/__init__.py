"""The benchmarks behind `tagcorpus bench`."""
