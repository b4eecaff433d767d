"""Small documents of our own, shipped for `tagcorpus demo`."""
