//go:build unix

package sandbox

import (
	"fmt"
	"strings"
)

const seatbeltProgram = "/usr/bin/sandbox-exec"

// seatbeltBase is what any program needs. Resolving a path takes the metadata of every folder above it. Apple's
// launcher of Java asks which processor a program suits by a call that counts as a write.
const seatbeltBase = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.logger"
"com.apple.system.notification_center"))
(allow file-read* (literal "/" "/dev/random" "/dev/urandom" "/dev/autofs_nowait"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow system-socket (socket-domain AF_UNIX))
`

const seatbeltLoopback = `(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

// seatbeltProfile takes paths with no symlinks, since the kernel compares real ones.
func seatbeltProfile(readable, writable []string, loopback bool) string {
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	for _, path := range readable {
		fmt.Fprintf(&profile, "(allow file-read* file-map-executable (subpath %s))\n", seatbeltQuote(path))
	}
	for _, path := range writable {
		fmt.Fprintf(
			&profile,
			"(allow file-read* file-map-executable file-write* network-bind network-inbound network-outbound "+
				"(subpath %s))\n",
			seatbeltQuote(path),
		)
	}
	if loopback {
		profile.WriteString(seatbeltLoopback)
	}
	return profile.String()
}

func seatbeltQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}
