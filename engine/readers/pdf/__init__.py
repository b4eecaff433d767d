"""The PDF reader: pikepdf gives objects and raw streams, and the rest is done here.

What a document holds once it is read (`runs`, `layout`, `fonts.measured` and their imports) must not import pikepdf:
a command whose helper read the file never loads it.
"""
