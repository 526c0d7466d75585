package probe

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/x448/float16"

	"bugmap/model/safetensors"
	"bugmap/model/tensor"
	"bugmap/probe/internal/tape"
)

// Version is that of the probe file. It covers the features and the networks as well as the layout.
// Version 1 is the same but has no prior.
const Version = 2

const (
	metadataKey = "bugmap.probe"
	// template is what the reader is given: its own first token, and then the source as it stands.
	template = "{source}"
)

func (d Design) kind() string {
	if d.Portable {
		return "portable head"
	}
	return "bap+head"
}

type metadata struct {
	Version  int    `json:"version"`
	Kind     string `json:"kind"`
	Template string `json:"template"`
	*Probe
}

// Encode gives the probe's file: safetensors, with the weights as halves.
func (p *Probe) Encode() ([]byte, error) {
	description, err := json.Marshal(metadata{Version, p.Design.kind(), template, p})
	if err != nil {
		return nil, err
	}
	matrices := map[string]tensor.Weights{}
	for name, m := range p.shared {
		matrices[name] = tensor.WeightsOf(m.Rows, m.Cols, m.Values, tensor.Product)
	}
	for i, part := range p.parts {
		for name, m := range part {
			matrices[Part(i).String()+"."+name] = asHalves(m)
		}
	}
	if p.Prior != nil {
		matrices[priorTermsName] = asHalves(p.Prior.terms)
		matrices[priorFeaturesName] = asHalves(p.Prior.features)
	}
	return safetensors.Encode(matrices, map[string]string{metadataKey: string(description)})
}

func asHalves(m tape.Matrix) tensor.Weights {
	halves := tensor.Weights{Rows: m.Rows, Cols: m.Cols, Encoding: tensor.F16, Use: tensor.Product}
	for _, value := range m.Values {
		halves.Data = binary.LittleEndian.AppendUint16(halves.Data, float16.Fromfloat32(value).Bits())
	}
	return halves
}

// Parse reads a probe's file.
func Parse(data []byte) (*Probe, error) {
	file, err := safetensors.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole safetensors file: %w", err)
	}
	p, err := parseMetadata([]byte(file.Metadata(metadataKey)))
	if err != nil {
		return nil, err
	}
	p.shared = weights{}
	owners := map[string]weights{}
	for i := range 1 + p.Design.Heads {
		p.parts = append(p.parts, weights{})
		owners[Part(i).String()] = p.parts[i]
	}
	for _, name := range file.Names() {
		matrix, err := decode(file, name)
		if err != nil {
			return nil, err
		}
		if owner, rest, _ := strings.Cut(name, "."); owners[owner] != nil {
			owners[owner][rest] = matrix
		} else {
			p.shared[name] = matrix
		}
	}
	p.Prior, err = takePrior(p.shared)
	if err != nil {
		return nil, err
	}
	if p.Prior == nil && p.Calibration.Prior > 0 {
		return nil, fmt.Errorf("its calibration gives a share to a prior, but tensor %q is missing", priorTermsName)
	}
	if p.Design.Portable {
		return p, nil
	}
	for name, rows := range map[string]int{gainName: 1, offsetName: 1, canaryName: len(p.Backbone.CanaryTokens)} {
		if m := p.shared[name]; m.Values == nil || m.Rows != rows || m.Cols != p.Backbone.Width {
			return nil, fmt.Errorf("tensor %q is missing, or has the wrong shape", name)
		}
	}
	return p, nil
}

func parseMetadata(description []byte) (*Probe, error) {
	// The version is read alone, as a later one may have other fields.
	var stamp struct{ Version int }
	if err := json.Unmarshal(description, &stamp); err != nil || stamp.Version < 1 {
		return nil, errors.New("it is a safetensors file, but not a probe")
	}
	if stamp.Version > Version {
		return nil, fmt.Errorf(
			"its version is %d, and this bugmap reads up to %d: update bugmap",
			stamp.Version,
			Version,
		)
	}
	m := metadata{Probe: &Probe{}}
	if err := json.Unmarshal(description, &m); err != nil {
		return nil, fmt.Errorf("its description is malformed: %w", err)
	}
	c := m.Calibration
	kind := m.Design.kind()
	isCalibrated := min(c.Slips, c.Prior, 1-c.Prior, c.Head, c.BAP, c.Surprisal) >= 0 &&
		math.Abs(c.Head+c.BAP+c.Surprisal-1) <= 1e-3
	if m.Kind != kind || m.Template != template || !isCalibrated || m.Design.Portable && m.Backbone.Level <= 0 {
		return nil, fmt.Errorf("it is not a calibrated probe of kind %q with the template %q", kind, template)
	}
	return m.Probe, m.Design.Check(m.Backbone)
}

func decode(file *safetensors.File, name string) (tape.Matrix, error) {
	stored, err := file.Matrix(name, tensor.Product)
	if err != nil {
		return tape.Matrix{}, err
	}
	m := tape.Matrix{Rows: stored.Rows, Cols: stored.Cols, Values: make([]float32, stored.Rows*stored.Cols)}
	for row := range m.Rows {
		stored.DecodeRow(m.Values[row*m.Cols:], row)
	}
	if slices.ContainsFunc(m.Values, notFinite) {
		return m, fmt.Errorf("tensor %q holds a value that is not a finite number", name)
	}
	return m, nil
}

func notFinite(value float32) bool { return !(math.Abs(float64(value)) <= math.MaxFloat32) }
