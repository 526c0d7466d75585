// Package child keeps bugmap's open files from the processes that it starts.
package child
