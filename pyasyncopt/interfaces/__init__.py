"""What passes and engines may ask of an op, a type or a dialect. Each dialect answers in its `meaning`."""
