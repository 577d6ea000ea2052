"""Random programs of every op, which meet the compiler in ways that nobody thought to write down.

`graph` grows a program by the steps in `families`, and evaluates it in NumPy as it grows. `exact`
sees to it that the program has only one right answer. `trial` compiles, runs, compares and shrinks.
"""
