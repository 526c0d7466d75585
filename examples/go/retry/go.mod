module example/retry

go 1.22
