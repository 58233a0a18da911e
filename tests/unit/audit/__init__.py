"""Random functions, and the independent semantics that `test_rewrites_keep_meaning.py` judges rewrites by."""
