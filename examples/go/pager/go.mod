module example/pager

go 1.22
