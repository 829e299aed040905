"""Code generated from `protos/bullring/v1` by `make stubs`."""
