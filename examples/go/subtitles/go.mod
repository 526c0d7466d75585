module example/subtitles

go 1.22
