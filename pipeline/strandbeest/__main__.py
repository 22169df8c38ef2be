"""`python -m strandbeest` is the `strandbeest` command."""

from strandbeest.cli import main

main()
