"""Stand-ins for the tools and for the vendors' servers, shared by the tests and the benchmarks."""
