//go:build egl && linux && cgo

package opengl

/*
#cgo pkg-config: egl
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

// displayOf gives the display of the index-th device, which needs no window system.
static EGLDisplay displayOf(int index, int *count) {
	PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLDeviceEXT devices[16];
	if (!query || !query(16, devices, count) || index >= *count) return EGL_NO_DISPLAY;
	return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[index], NULL);
}

// enter makes a context current on this thread. It asks to be told of resets, where the driver can.
static EGLContext enter(EGLDisplay display) {
	EGLint attributes[] = {
		EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
		EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE,
	};
	if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return EGL_NO_CONTEXT;
	EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
	attributes[6] = EGL_NONE;
	if (!context) context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
	if (context && !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
		eglDestroyContext(display, context);
		return EGL_NO_CONTEXT;
	}
	return context;
}

static void leave(EGLDisplay display, EGLContext context) {
	eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(display, context);
	eglReleaseThread();
}
*/
import "C"

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"github.com/go-gl/gl/v4.3-core/gl"

	"bugmap/gpu/internal/driver"
)

// Find lists the devices that give an OpenGL 4.3 context.
func Find(driver.MatrixQuery) (adapters []driver.Adapter, release func(), err error) {
	for index, count := C.int(0), C.int(1); index < count; index++ {
		display := C.displayOf(index, &count)
		if t, err := startThread(display); err == nil {
			t.do(func() { adapters = append(adapters, describe(display)) })
			t.stop()
		}
	}
	if len(adapters) == 0 {
		return nil, nil, errors.New("no driver offers OpenGL 4.3")
	}
	return adapters, func() {}, nil
}

func describe(display C.EGLDisplay) driver.Adapter {
	name := gl.GoStr(gl.GetString(gl.RENDERER))
	adapter := driver.Adapter{Name: name, ID: name, Version: gl.GoStr(gl.GetString(gl.VERSION)), Kind: driver.Unknown}
	// OpenGL has no way to ask what a device is.
	for _, word := range []string{"llvmpipe", "softpipe", "swiftshader"} {
		if strings.Contains(strings.ToLower(name), word) {
			adapter.Kind = driver.Software
		}
	}
	limit := func(name uint32) int {
		var value int64
		gl.GetInteger64v(name, &value)
		return int(min(value, 1<<31-1))
	}
	adapter.BufferBytes = limit(gl.MAX_SHADER_STORAGE_BLOCK_SIZE)
	adapter.SharedBytes = limit(gl.MAX_COMPUTE_SHARED_MEMORY_SIZE)
	adapter.Open = func([]byte) (driver.Driver, error) {
		t, err := startThread(display)
		if err != nil {
			return nil, err
		}
		return newDevice(t), nil
	}
	return adapter
}

// thread owns a context, which belongs to one thread of the operating system.
type thread struct {
	work chan func()
	done chan struct{}
}

var loadFunctions = sync.OnceValue(gl.Init)

func startThread(display C.EGLDisplay) (*thread, error) {
	t, started := &thread{work: make(chan func()), done: make(chan struct{})}, make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(t.done)
		context := C.enter(display)
		if context == nil {
			started <- errors.New("it gives no OpenGL 4.3 context")
			return
		}
		defer C.leave(display, context)
		if started <- loadFunctions(); loadFunctions() != nil {
			return
		}
		for work := range t.work {
			work()
			t.done <- struct{}{}
		}
	}()
	return t, <-started
}

func (t *thread) do(work func()) {
	t.work <- work
	<-t.done
}

func (t *thread) stop() {
	close(t.work)
	<-t.done
}
