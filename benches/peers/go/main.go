// Runs workloads on HashiCorp's Go libraries: one JSON request a line in, one JSON reply a line out.
package main

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hil"
	hilast "github.com/hashicorp/hil/ast"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

type request struct {
	Language string // "hcl", "hil" or "files"
	Sources  []string
	Var      json.RawMessage
	BatchNs  int64
	BudgetNs int64
}

type reply struct {
	Answer      interface{} `json:"answer"`
	Nanoseconds []float64   `json:"nanoseconds"`
}

var functions = map[string]function.Function{
	"can":             tryfunc.CanFunc,
	"cidrsubnet":      cidrSubnet,
	"convert":         convertTo,
	"distinct":        stdlib.DistinctFunc,
	"flatten":         stdlib.FlattenFunc,
	"format":          stdlib.FormatFunc,
	"jsondecode":      stdlib.JSONDecodeFunc,
	"jsonencode":      stdlib.JSONEncodeFunc,
	"merge":           stdlib.MergeFunc,
	"regex":           stdlib.RegexFunc,
	"setintersection": stdlib.SetIntersectionFunc,
	"setproduct":      stdlib.SetProductFunc,
	"setsubtract":     stdlib.SetSubtractFunc,
	"setunion":        stdlib.SetUnionFunc,
	"try":             tryfunc.TryFunc,
	"yamldecode":      yaml.YAMLDecodeFunc,
}

// Terraform's own cidrsubnet is not in a library; it calls this one.
var cidrSubnet = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.String}, {Type: cty.Number}, {Type: cty.Number}},
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		_, network, err := net.ParseCIDR(args[0].AsString())
		check(err)
		bits, _ := args[1].AsBigFloat().Int64()
		number, _ := args[2].AsBigFloat().Int(new(big.Int))
		subnet, err := cidr.SubnetBig(network, int(bits), number)
		return cty.StringVal(subnet.String()), err
	},
})

// This release's own convert function predates optional attributes, so this converts as a variable does.
var convertTo = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.DynamicPseudoType}, {Type: typeexpr.TypeConstraintType}},
	Type:   function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		return convert.Convert(args[0], typeexpr.TypeConstraintFromVal(args[1]))
	},
})

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	languages := map[string]func(request) reply{"hcl": runHCL, "hil": runHIL, "files": runFiles}
	for in.More() {
		var r request
		check(in.Decode(&r))
		check(out.Encode(languages[r.Language](r)))
	}
}

func runHCL(r request) reply {
	var variables ctyjson.SimpleJSONValue
	check(json.Unmarshal(r.Var, &variables))
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": variables.Value}, Functions: functions}
	source := []byte(r.Sources[0])
	parse := func() hcl.Expression {
		expression, problems := hclsyntax.ParseExpression(source, "", hcl.InitialPos)
		checkAll(problems)
		return expression
	}
	var answer cty.Value
	evaluate := func(expression hcl.Expression) {
		value, problems := expression.Value(scope)
		checkAll(problems)
		answer = value
	}
	parsed := parse()
	times := r.time(func() { parse() }, func() { evaluate(parsed) }, func() { evaluate(parse()) })
	return reply{ctyjson.SimpleJSONValue{Value: answer}, times}
}

func runHIL(r request) reply {
	var variables map[string]string
	check(json.Unmarshal(r.Var, &variables))
	scope := &hilast.BasicScope{VarMap: map[string]hilast.Variable{}}
	scope.FuncMap = map[string]hilast.Function{"upper": {
		ArgTypes:   []hilast.Type{hilast.TypeString},
		ReturnType: hilast.TypeString,
		Callback:   func(args []interface{}) (interface{}, error) { return strings.ToUpper(args[0].(string)), nil },
	}}
	for name, value := range variables {
		scope.VarMap["var."+name] = hilast.Variable{Type: hilast.TypeString, Value: value}
	}
	source := "${" + r.Sources[0] + "}"
	parse := func() hilast.Node {
		tree, err := hil.Parse(source)
		check(err)
		return tree
	}
	var answer interface{}
	evaluate := func(tree hilast.Node) {
		result, err := hil.Eval(tree, &hil.EvalConfig{GlobalScope: scope})
		check(err)
		answer = result.Value
	}
	parsed := parse()
	times := r.time(func() { parse() }, func() { evaluate(parsed) }, func() { evaluate(parse()) })
	return reply{answer, times}
}

// The answer is the number of top-level blocks and attributes.
func runFiles(r request) reply {
	var files [][]byte
	for _, source := range r.Sources {
		files = append(files, []byte(source))
	}
	items := 0
	times := r.time(func() {
		items = 0
		for _, text := range files {
			file, problems := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
			checkAll(problems)
			body := file.Body.(*hclsyntax.Body)
			items += len(body.Blocks) + len(body.Attributes)
		}
	})
	return reply{items, times}
}

// Times each job as timing.rs does: nanoseconds a run, in the fastest batch.
func (r request) time(jobs ...func()) (times []float64) {
	for _, job := range jobs {
		runtime.GC()
		best, runs, began := 0.0, 1, time.Now()
		for best == 0 || time.Since(began).Nanoseconds() < r.BudgetNs {
			start := time.Now()
			for i := 0; i < runs; i++ {
				job()
			}
			elapsed := time.Since(start).Nanoseconds()
			if each := float64(elapsed) / float64(runs); elapsed < r.BatchNs {
				runs *= 2
			} else if best == 0 || each < best {
				best = each
			}
		}
		times = append(times, best)
	}
	return times
}

func checkAll(problems hcl.Diagnostics) {
	if problems.HasErrors() {
		check(problems)
	}
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
