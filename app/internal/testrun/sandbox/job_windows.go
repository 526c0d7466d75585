package sandbox

import (
	"errors"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// codeKilled is what SIGKILL gives elsewhere.
const codeKilled = 128 + 9

// job is a command in a job object, which its children cannot leave.
type job struct {
	command *exec.Cmd
	mutex   sync.Mutex
	handle  windows.Handle // zero once closed
}

func startTree(l launch, pipes streams) (tree, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	j := &job{handle: handle, command: &exec.Cmd{
		Path: l.program, Args: l.args, Dir: l.folder, Env: l.env, Stdin: pipes.in, Stdout: pipes.out, Stderr: pipes.err,
		// It is suspended so that it starts no child before it is in the job.
		SysProcAttr: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW},
	}}
	if isBatchFile(l.program) {
		if err := j.useShell(l); err != nil {
			return nil, errors.Join(err, windows.CloseHandle(handle))
		}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	err = withAddress(&limits, func(address uintptr, size uint32) error {
		_, err := windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation, address, size)
		return err
	})
	if err == nil {
		err = j.command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, windows.CloseHandle(handle))
	}
	if err := j.adopt(); err != nil {
		_ = j.command.Process.Kill()
		_, _ = j.wait()
		return nil, err
	}
	return j, nil
}

// useShell starts a batch file through the system's own cmd.exe.
func (j *job) useShell(l launch) error {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	j.command.Path = system + `\cmd.exe`
	j.command.SysProcAttr.CmdLine, err = batchCommandLine(l.program, l.args[1:])
	return err
}

// withAddress keeps limits in place for a call that takes their address as a number.
func withAddress(
	limits *windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
	call func(address uintptr, size uint32) error,
) error {
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	return call(uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
}

// adopt puts the suspended process in the job, and lets it run.
func (j *job) adopt() error {
	pid := uint32(j.command.Process.Pid)
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(j.handle, process); err != nil {
		return err
	}
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(threads)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	err = windows.Thread32First(threads, &entry)
	for err == nil && entry.OwnerProcessID != pid {
		err = windows.Thread32Next(threads, &entry)
	}
	if err != nil {
		return err
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err
}

func (j *job) wait() (int, error) {
	_ = j.command.Wait() // ProcessState says how it ended
	j.mutex.Lock()
	defer j.mutex.Unlock()
	_ = windows.CloseHandle(j.handle)
	j.handle = 0
	return j.command.ProcessState.ExitCode(), nil
}

func (j *job) kill() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.handle != 0 {
		_ = windows.TerminateJobObject(j.handle, codeKilled)
	}
}

// exceeds goes by committed memory, which is all that a job counts.
func (j *job) exceeds(memoryBytes int64) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	var usage windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	return j.handle != 0 && withAddress(&usage, func(address uintptr, size uint32) error {
		return windows.QueryInformationJobObject(
			j.handle,
			windows.JobObjectExtendedLimitInformation,
			address,
			size,
			nil,
		)
	}) == nil && int64(usage.PeakJobMemoryUsed) > memoryBytes
}
