package vulkan

import (
	"time"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/vk"
)

// clock holds a timestamp from before and after each dispatch of a run.
type clock struct {
	pool   vk.Handle
	stamps int
}

func (d *device) newClock(work [][]driver.Dispatch) (*clock, error) {
	count := 1 // a pool may not be empty
	for _, dispatches := range work {
		count += 2 * len(dispatches)
	}
	pool, err := d.CreateQueryPool.Create(d.device, &vk.QueryPoolCreateInfo{
		Header: header(vk.TypeQueryPoolCreateInfo), QueryType: vk.QueryTypeTimestamp, QueryCount: uint32(count),
	}, nil)
	if err != nil {
		return nil, err
	}
	if err := d.runTransfer(
		func(commands vk.Handle) { d.CmdResetQueryPool.Call(commands, pool, 0, count) },
	); err != nil {
		d.DestroyQueryPool.Call(d.device, pool, nil)
		return nil, err
	}
	return &clock{pool: pool}, nil
}

// stamp records the time at which all earlier work ends, if there is a clock.
func (d *device) stamp(commands vk.Handle, c *clock) {
	if c != nil {
		d.CmdWriteTimestamp.Call(commands, vk.PipelineStageBottomOfPipe, c.pool, c.stamps)
		c.stamps++
	}
}

func (d *device) readClock(c *clock) (durations []time.Duration, err error) {
	ticks := make([]uint64, c.stamps)
	if c.stamps > 0 {
		err = d.GetQueryPoolResults.Try(
			d.device,
			c.pool,
			0,
			c.stamps,
			8*c.stamps,
			ticks,
			8,
			vk.QueryResult64|vk.QueryResultWait,
		)
	}
	for i := 0; i < len(ticks); i += 2 {
		durations = append(durations, time.Duration(float64((ticks[i+1]-ticks[i])&d.tickMask)*d.tickNanoseconds))
	}
	return durations, err
}
