// Package childtest checks that a child process inherits no stray file.
package childtest
