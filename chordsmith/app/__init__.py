"""The app: the page in `page/`, the function `answering.answer` behind it, and a local server."""
