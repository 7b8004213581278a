"""The app as a static Space: the same page and the same Python, run in the visitor's browser.

`staging` lays it out. It packs the `parts` that a browser fetches, from our packages and the `pins`
of others. `scripts` run them in a web worker, where `stand_ins` take the place of native libraries.
"""
