// Go compiles tests only from files of their own.
package grid

func TestConnection(port int) bool { return port > 0 }
