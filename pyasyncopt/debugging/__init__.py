"""Tools that find what is wrong with a pass or a program: a reducer, and a comparison of runs."""
