// Package vk is a thin binding of the Vulkan calls that compute needs. It opens the loader at run
// time, with no cgo, on 64-bit systems. It imports nothing else of bugmap.
//
// Types and fields have their C names without the prefix, and each constant has its C name as a
// comment: a test checks them all against the C header.
package vk

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"

	"github.com/ebitengine/purego"
)

// Handle is any Vulkan object.
type Handle uintptr

// Command is an entry point. It is zero if the driver lacks it.
type Command uintptr

// Call invokes a command that returns nothing. Arguments are integers, pointers, slices or nil.
func (c Command) Call(args ...any) { c.invoke(args) }

// Try invokes a command that returns a VkResult.
func (c Command) Try(args ...any) error {
	if result := Result(c.invoke(args)); result < 0 || result == Timeout {
		return result
	}
	return nil
}

// Create invokes a command whose last argument receives a new object.
func (c Command) Create(args ...any) (Handle, error) {
	var handle Handle
	if err := c.Try(append(args, &handle)...); err != nil {
		return 0, err
	}
	return handle, nil
}

// Enumerate invokes a command whose last two arguments are a count and an array of items like blank.
func Enumerate[T any](c Command, blank T, args ...any) []T {
	var count uint32
	c.Call(append(args, &count, nil)...)
	items := make([]T, count)
	for i := range items {
		items[i] = blank
	}
	if count > 0 {
		c.Call(append(args, &count, items)...)
	}
	return items[:count]
}

// invoke pins its arguments. What they point to has escaped to the heap with them, and so stays put too.
func (c Command) invoke(args []any) uintptr {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch value := reflect.ValueOf(arg); {
		case arg == nil:
		case value.CanInt():
			words[i] = uintptr(value.Int())
		case value.CanUint():
			words[i] = uintptr(value.Uint())
		default:
			pinner.Pin(value.UnsafePointer())
			words[i] = value.Pointer()
		}
	}
	result, _, _ := purego.SyscallN(uintptr(c), words...)
	return result
}

// Result is a VkResult that means failure.
type Result int32

func (r Result) Error() string {
	switch r {
	case ErrorOutOfHostMemory, ErrorOutOfDeviceMemory:
		return "it ran out of memory"
	case ErrorDeviceLost:
		return "the device was lost"
	case Timeout:
		return "the device stopped responding"
	case ErrorIncompatibleDriver:
		return "no Vulkan driver is installed"
	}
	return fmt.Sprintf("Vulkan error %d", int32(r))
}

// CString makes a string that C can read.
func CString(text string) *byte { return &append([]byte(text), 0)[0] }

// GoString reads a string that C wrote.
func GoString(text []byte) string {
	before, _, _ := bytes.Cut(text, []byte{0})
	return string(before)
}

// Loader is vkGetInstanceProcAddr.
type Loader Command

// Load opens the system's Vulkan libraries, or those that BUGMAP_VULKAN_LIBRARY lists, one at a time, until use
// succeeds with one. Otherwise it gives the last error.
func Load(use func(Loader) error) error {
	if reflect.TypeFor[Handle]().Size() != 8 {
		return errors.New("a 32-bit bugmap cannot use Vulkan")
	}
	names := filepath.SplitList(os.Getenv("BUGMAP_VULKAN_LIBRARY"))
	if len(names) == 0 {
		names = libraryNames()
	}
	failure := fmt.Errorf("no Vulkan loader is installed (%s)", names[0])
	for _, name := range names {
		entry, err := findSymbol(name, "vkGetInstanceProcAddr")
		if err != nil {
			continue
		}
		failure = use(Loader(entry))
		if failure == nil {
			break
		}
	}
	return failure
}

// Resolve fills a struct of Commands, each named like its entry point without "vk". Global commands
// take the instance 0.
func (l Loader) Resolve(instance Handle, commands any) {
	for field, value := range reflect.ValueOf(commands).Elem().Fields() {
		value.SetUint(uint64(Command(l).invoke([]any{instance, CString("vk" + field.Name)})))
	}
}
