"""What the review page does to a document and its spec. Nothing here knows of the web."""
