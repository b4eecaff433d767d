"""What runs inside a wrapped tagger's own process.

It is loaded by path, under another name, into whichever Python the tagger uses. So it imports only the
standard library, and its own modules relatively.
"""
