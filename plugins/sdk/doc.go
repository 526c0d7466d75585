// Package sdk is the contract between bugmap and its plugins, and a helper for writing one in Go.
// It imports only the standard library, and builds with GOOS=wasip1.
//
// A plugin is a WASI command with a [Manifest], and gets no files, network, clock or environment. Each run of a
// language plugin reads one [Request] from standard input, writes one [Reply] to standard output and exits. A
// [Runner] does one [Job] after another, and asks the host to run commands for it.
//
// Every position is a byte offset into the request's text. That text is UTF-8 with LF line ends and no byte order
// mark, but may hold stray invalid bytes.
//
// Within one [Contract] version, fields, kinds and ops may be added: both sides ignore fields that they do not know,
// and a plugin is asked only for the ops that its manifest lists.
package sdk

// Contract is the version of the wire format and of the manifest.
const Contract = 1
