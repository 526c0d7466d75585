package jvm

import (
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

const (
	// mostRequests bounds what a JVM can leak.
	mostRequests = 200
	mostJVMs     = 3
)

// ask sends a request to the module's JVM, which it starts if need be.
func (r *runner) ask(machine sdk.Machine, m *module, request []string) (err error) {
	if m.server != nil && (r.freshJVMs || m.server.served >= mostRequests) {
		if _, err := stop(&m.server); err != nil {
			return err
		}
	}
	if m.server == nil {
		if m.server, err = r.startJVM(machine, m); err != nil {
			return err
		}
	}
	m.server.send(request...)
	return nil
}

func (r *runner) startJVM(machine sdk.Machine, m *module) (*server, error) {
	// The memory of a JVM for each of many modules would add up.
	if r.warm = append(
		slices.DeleteFunc(r.warm, func(other *module) bool { return other == m }),
		m,
	); len(
		r.warm,
	) > mostJVMs {
		if _, err := stop(&r.warm[0].server); err != nil {
			return nil, err
		}
		r.warm = r.warm[1:]
	}
	command, err := r.jvmCommand(machine, m)
	if err != nil {
		return nil, err
	}
	return startServer(machine, command)
}

// jvmCommand gives what starts a module's TestServer, and writes the files that it needs.
func (r *runner) jvmCommand(machine sdk.Machine, m *module) (sdk.Command, error) {
	table := r.scratch("class-path-" + strings.ReplaceAll(m.artifact, ":", "-"))
	if err := machine.Write(
		table,
		[]byte(row(slices.DeleteFunc(slices.Clone(m.classPath), staysWarm)...)+row(m.classPath...)),
	); err != nil {
		return sdk.Command{}, err
	}
	own := m.jvmArguments
	args := []string{
		r.tool("java"),
		"-XX:-UsePerfData",
		"-XX:-OmitStackTraceInFastThrow",
		"-Djava.system.class.loader=bugmap.SystemLoader",
		"-Djava.io.tmpdir=" + r.scratch("tmp"),
	}
	// Mockito would otherwise start a second JVM to attach its agent.
	args = append(args, "-Djdk.attach.allowAttachSelf=true")
	if !slices.ContainsFunc(own, func(arg string) bool { return strings.HasSuffix(arg, "GC") }) {
		args = append(args, "-XX:+UseSerialGC")
	}
	classPath := r.joinPaths(slices.Concat([]string{r.setup.Scratch}, m.warmJars(), r.asm))
	return sdk.Command{
		Args: slices.Concat(
			args,
			own,
			[]string{"-cp", classPath, "bugmap.TestServer", "bugmap." + m.framework, table},
		),
		Folder: m.workingFolder,
		Env:    m.env,
	}, machine.Write(r.scratch("tmp/.keep"), nil)
}

func (m *module) warmJars() []string {
	return slices.DeleteFunc(slices.Clone(m.classPath), func(entry string) bool { return !staysWarm(entry) })
}
