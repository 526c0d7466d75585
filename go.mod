module bugmap

go 1.26
