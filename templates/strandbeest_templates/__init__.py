"""Jinja templates for the files that a build writes. They loop and name; they do no arithmetic."""
