package engine

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"bugmap/model"
	"bugmap/model/tensor"
)

// BenchWindow is the tokens in a benchmark's window, the model's own first token included.
const BenchWindow = 512

// Speed is one device's benchmark. Rates are of the fastest round.
type Speed struct {
	Device     string `json:"device"`
	DeviceName string `json:"device_name"`
	DeviceTier string `json:"device_tier"`
	// BatchTokens is the size of the batch that all else describes.
	BatchTokens int `json:"batch_tokens"`
	// Prefill has logits for the last token of each window, as llama-bench has; Scan for every token.
	Prefill float64 `json:"prefill_tokens_per_second"`
	Scan    float64 `json:"scan_tokens_per_second"`
	// ScanGFLOPS counts the products with weights only.
	ScanGFLOPS float64 `json:"scan_gflops"`
	// MatMulGFLOPS is the rate of one large product.
	MatMulGFLOPS float64 `json:"matmul_gflops"`
	LoadSeconds  float64 `json:"load_seconds"`
	// The rest is of one scan batch.
	Barriers   int        `json:"barriers"`
	BytesMoved int        `json:"bytes_moved"`
	Steps      []StepTime `json:"steps"`
}

// StepTime adds up the steps of one name.
type StepTime struct {
	Name    string  `json:"name"`
	Count   int     `json:"count"`
	Seconds float64 `json:"seconds"`
}

// Bench times a model on the device that the options name. With batchTokens 0, the device chooses the batch.
func Bench(ctx context.Context, m *model.Model, options Options, batchTokens, rounds int) (speed Speed, err error) {
	opened, err := openDevice(ctx, options)
	if err != nil {
		return Speed{}, err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	info := opened.Info()
	device := &profiling{Device: opened}
	windows := max(cmp.Or(batchTokens, info.BatchTokens)/BenchWindow, 1)
	speed = Speed{Device: info.Kind, DeviceName: info.Name, DeviceTier: info.Tier, BatchTokens: windows * BenchWindow}

	start := time.Now()
	reader, err := m.Load(ctx, device)
	if err != nil {
		return speed, err
	}
	defer reader.Close()
	speed.LoadSeconds = time.Since(start).Seconds()

	shape := m.Shape()
	tokens := float64(speed.BatchTokens)
	pass := func(context int) func() error {
		batch := randomWindows(windows, shape.Vocabulary, context)
		return func() error {
			_, err := reader.Read(ctx, batch)
			return err
		}
	}
	if speed.Prefill, err = bestRate(tokens, rounds, pass(BenchWindow-2)); err != nil {
		return speed, err
	}
	if speed.Scan, err = bestRate(tokens, rounds, pass(0)); err != nil {
		return speed, err
	}
	speed.ScanGFLOPS = speed.Scan * 2 * float64(shape.LayerWeights+shape.Vocabulary*shape.Width) / 1e9
	if speed.MatMulGFLOPS, err = matMulRate(ctx, device, info.BatchTokens, rounds); err != nil {
		return speed, err
	}

	device.into = &speed
	err = pass(0)()
	slices.SortStableFunc(speed.Steps, func(a, b StepTime) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return speed, err
}

func randomWindows(count, vocabulary, context int) []model.Window {
	random := rand.New(rand.NewPCG(1, 1))
	windows := make([]model.Window, count)
	for i := range windows {
		windows[i].Context = context
		for range BenchWindow - 1 {
			windows[i].Tokens = append(windows[i].Tokens, random.Int32N(int32(vocabulary)))
		}
	}
	return windows
}

// bestRate is work a second in the fastest round. One more round comes first, to warm up.
func bestRate(work float64, rounds int, round func() error) (best float64, err error) {
	for i := range rounds + 1 {
		start := time.Now()
		if err := round(); err != nil {
			return 0, err
		}
		if i > 0 {
			best = max(best, work/time.Since(start).Seconds())
		}
	}
	return best, nil
}

func matMulRate(ctx context.Context, device tensor.Device, rows, rounds int) (float64, error) {
	const size, repeats = 2048, 4
	values := make([]float32, max(rows, size)*size)
	for i := range values {
		values[i] = rand.Float32() - 0.5
	}
	weights, loadErr := device.Load(tensor.WeightsOf(size, size, values[:size*size], tensor.Product))
	in, inErr := device.Alloc(rows, size)
	out, outErr := device.Alloc(rows, size)
	if err := errors.Join(loadErr, inErr, outErr); err != nil {
		return 0, err
	}
	if err := device.Write(in, values[:rows*size]); err != nil {
		return 0, err
	}
	ops := slices.Repeat([]tensor.Op{tensor.MatMul{Out: out, A: in, B: weights, TransposeB: true}}, repeats)
	return bestRate(2*repeats*size*size*float64(rows)/1e9, rounds, func() error { return device.Run(ctx, ops) })
}

// profiling is a device that, once into is set, records there what it does.
type profiling struct {
	tensor.Device
	into *Speed
}

func (p *profiling) Run(ctx context.Context, ops []tensor.Op) error {
	profiler, can := p.Device.(tensor.Profiler)
	if p.into == nil || !can {
		return p.Device.Run(ctx, ops)
	}
	profile, err := profiler.Profile(ctx, ops)
	speed := p.into
	speed.Barriers, speed.BytesMoved = profile.Barriers, profile.Uploaded
	for _, step := range profile.Steps {
		i := slices.IndexFunc(speed.Steps, func(s StepTime) bool { return s.Name == step.Name })
		if i < 0 {
			i = len(speed.Steps)
			speed.Steps = append(speed.Steps, StepTime{Name: step.Name})
		}
		speed.Steps[i].Count++
		speed.Steps[i].Seconds += step.Duration.Seconds()
	}
	return err
}

func (p *profiling) Read(t tensor.Tensor, values []float32) error {
	if p.into != nil {
		p.into.BytesMoved += 4 * len(values)
	}
	return p.Device.Read(t, values)
}
