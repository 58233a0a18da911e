"""What `-run` and `-async-check` share: vector clocks, and the wording of what they find."""
