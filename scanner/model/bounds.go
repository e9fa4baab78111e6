package model

import "math"

// bounds is the closed range that a number lies in, whatever the app does.
type bounds struct{ low, high float64 }

var unbounded = bounds{math.Inf(-1), math.Inf(1)}

func (v *Value) bounds(depth int) bounds {
	switch {
	case v == nil || depth == 0:
	case v.Is(Number) && v.Known:
		return bounds{v.Number, v.Number}
	case v.IsCount() && v.Receiver().IsURL():
		return bounds{1, unbounded.high}
	case v.IsCount():
		return bounds{0, unbounded.high}
	case v.Op == Invoke && v.Text == "status" && v.Receiver().Is(Response) && !v.Receiver().Nullable:
		return bounds{100, 599}
	case v.isFallback() && v.Operands[0].Text == "length" && v.Operands[1].IsNumber(0):
		return bounds{0, unbounded.high}
	case v.IsCallOf("Math.abs"):
		return bounds{0, unbounded.high}
	case v.Op == Binary && v.Text == "+" && !v.Nullable:
		a, b := v.Operands[0].bounds(depth-1), v.Operands[1].bounds(depth-1)
		return bounds{a.low + b.low, a.high + b.high}
	case v.Op == Either && len(v.Operands) > 1:
		all := bounds{unbounded.high, unbounded.low}
		for _, each := range v.Operands {
			one := each.bounds(depth - 1)
			all = bounds{min(all.low, one.low), max(all.high, one.high)}
		}
		return all
	}
	return unbounded
}

const boundsDepth = 3

func (v *Value) isNeverNegative() bool { return v.bounds(boundsDepth).low >= 0 }

// above says whether left > right, or with orEqual left >= right.
func above(left, right *Value, orEqual bool) Truth {
	a, b := left.bounds(boundsDepth), right.bounds(boundsDepth)
	switch {
	case a.low > b.high || orEqual && a.low == b.high:
		return Yes
	case a.high < b.low || !orEqual && a.high == b.low:
		return No
	}
	return Maybe
}
