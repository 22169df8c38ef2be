"""One file an engine. Each gives `Samples`, and is imported only when it is asked for."""
