"""XML as the standard library's elements: parsed safely, edited, and written as it was laid out."""
