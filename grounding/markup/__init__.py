"""Markdown to a safe document with lines, links and rows, and from there to HTML."""
