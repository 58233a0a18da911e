"""The passes, one module each; the table that lists them; and the manager that runs them."""
