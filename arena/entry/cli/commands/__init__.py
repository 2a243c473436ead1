"""One module a command, each with `describe(parser)` and `run(args)`. Its docstring is its help.

`arena --help` imports them all, so anything heavy is imported inside `run`.
"""
