package sandbox

import "testing"

func TestABatchFileGetsTheQuotingOfCmd(t *testing.T) {
	got, err := batchCommandLine(`C:\Program Files\mvn.cmd`, []string{"test", "-Da=b c", `a"&b`, `C:\a b\`, "%PATH%"})
	const want = `cmd.exe /e:on /v:off /d /s /c ""C:\Program Files\mvn.cmd" test "-Da=b c" "a""&b" "C:\a b\\" "%%cd:~,%PATH%%cd:~,%""`
	if got != want || err != nil || !isBatchFile("MVN.CMD") || isBatchFile("java.exe") {
		t.Error(got, err)
	}
	if _, err := batchCommandLine("a.cmd", []string{"a\nb"}); err == nil {
		t.Error("a line end was passed on")
	}
}
