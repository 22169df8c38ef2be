"""One file for each thing that a sweep can measure. Each has `measure(job, columns)`."""
