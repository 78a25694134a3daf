//! No input takes a host down: each ends with its answer, or with an error that names a limit.

mod amplifiers;

use amplifiers::{COSTLY, Case, amplifiers, chain, expression, long_inputs, nestings, repeated};
use hcl_eval::{
    Comparer, Dialect, Engine, Error, ErrorKind, Host, Inputs, Limit, Limits, Result, Value,
};
use tempfile::TempDir;

impl Case {
    fn write(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        for (name, text) in &self.files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        folder
    }

    fn evaluate(&self, limits: Limits) -> Result<Value> {
        let folder = self.write();
        let host = Host::default().allow_read(&folder).allow_randomness();
        let engine = Engine::builder(self.dialect).limits(limits).host(host).build();
        let module = engine.load_module(&folder)?;
        module.diagnostics().first().cloned().map_or(Ok(()), Err)?;
        let configuration = module.instantiate(Inputs::new())?;
        if self.lists_resources {
            configuration.resources()?;
        }
        configuration.output("x")
    }

    /// Evaluates, prints in every form and drops, all on a thread with a stack of 2 MiB.
    fn outcome(&self, limits: Limits) -> Result<String, Option<Limit>> {
        let run = || self.evaluate(limits).map(print_every_way).map_err(limit_of);
        let thread = std::thread::Builder::new().name(self.name.clone()).stack_size(2 << 20);
        std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
    }
}

fn print_every_way(value: Value) -> String {
    let ty = value.ty();
    assert!(!format!("{value} {value:?} {ty} {ty:?} {}", ty.to_json()).is_empty());
    if value.is_known() {
        assert_eq!(value.to_json().unwrap(), value.to_serde::<serde_json::Value>().unwrap());
    }
    value.to_json_text()
}

fn limit_of(error: Error) -> Option<Limit> {
    let report = error.report().to_string();
    let ErrorKind::Limit { limit, .. } = *error.kind() else {
        eprintln!("{report}");
        return None;
    };
    assert!(report.contains(limit.name()), "{report}");
    Some(limit)
}

fn assert_outcomes<'a>(
    limits: Limits,
    cases: impl IntoIterator<Item = (Case, Result<&'a str, Limit>)>,
) {
    let wrong = Vec::from_iter(cases.into_iter().filter_map(|(case, expected)| {
        let found = case.outcome(limits);
        let is_right = found == expected.map(String::from).map_err(Some);
        (!is_right).then(|| format!("{}: {:.80}", case.name, format!("{found:?}")))
    }));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_amplifier_meets_its_limit() {
    let limits = Limits::default()
        .with(Limit::Steps, 400_000)
        .with(Limit::ValueSize, 2 << 20)
        .with(Limit::Instances, 5000);
    assert_outcomes(
        limits,
        amplifiers(100_000).into_iter().map(|(case, limit)| (case, Err(limit))),
    );
}

#[test]
fn costly_work_is_charged_for_even_when_it_fails() {
    let costly = COSTLY.iter().map(|work| (repeated(work, 1), Err(Limit::Steps)));
    let stock = "[local.text, local.digits, local.words, local.thirds, local.shapes]";
    let cheap = [stock, "length(local.partial)", "local.joined == null"];
    let cheap = cheap.map(|work| (repeated(&format!("[{work}][1]"), 1), Ok("1000")));
    assert_outcomes(Limits::default().with(Limit::Steps, 100_000), costly.chain(cheap));
}

#[test]
fn replacing_is_charged_for_each_match() {
    let replacing = |search: &str| {
        let work = format!(r#"replace(format("%4000s", ""), "{search}", "")"#);
        expression(search, &format!("length([for i in range(100) : {work}])"))
    };
    let matching = [" ", "/ /", "/( )/", "//"].map(|search| (replacing(search), Err(Limit::Steps)));
    let missing = ["a", "/a/", "/(a)/"].map(|search| (replacing(search), Ok("100")));
    let limits = Limits::default().with(Limit::Steps, 100_000);
    assert_outcomes(limits, matching.into_iter().chain(missing));
}

#[test]
fn long_flat_input_gets_its_answer() {
    assert_outcomes(Limits::default(), long_inputs().into_iter().map(|(case, x)| (case, Ok(x))));
}

#[test]
fn nesting_just_inside_the_limit_fits_a_small_stack() {
    for case in nestings(250) {
        assert!(case.outcome(Limits::default()).is_ok(), "{}", case.name);
    }
}

#[test]
fn a_long_cycle_is_named_in_brief() {
    let error = chain("cycle", "local.l5000", "@", 5000).evaluate(Limits::default()).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Cycle(path) if path.len() < 50), "{error}");
}

#[test]
fn an_error_on_a_vast_line_quotes_only_its_surroundings() {
    let text = format!("[{}1 + true]", "1, ".repeat(10_000));
    let report = hcl_eval::eval(&text).unwrap_err().report().to_string();
    assert!(
        report.contains("--> <expression>:1:30006\n") && report.contains("1 + true]"),
        "{report}"
    );
}

#[test]
fn a_flood_of_wrong_arguments_is_cut_short() {
    let arguments = String::from_iter((0..2000).map(|at| format!("a{at} = 1\n")));
    let mut case = expression("arguments", "1");
    case.files.push(("call.tf", format!("module \"m\" {{\nsource = \"./m\"\n{arguments}}}")));
    case.files.push(("m/main.tf", String::new()));
    assert_eq!(Engine::default().load_module(case.write()).unwrap().diagnostics().len(), 500);
}

#[test]
fn comparing_is_charged_for_the_values_that_it_walks() {
    let copies = String::from_iter((0..1000).map(|at| format!("a{at} = local.words\n")));
    let mut case = expression("copies", "1");
    case.files.push(("copies.tf", format!("locals {{\n{copies}}}")));
    let limits = Limits::default().with(Limit::Steps, 200_000);
    assert_eq!(case.outcome(limits), Ok("1".into()));
    let engine = Engine::builder(Dialect::V1).limits(limits).build();
    let compared = Comparer::new(&engine, Dialect::V0_12).module(case.write(), &Inputs::new());
    assert_eq!(compared.map(drop).map_err(limit_of), Err(Some(Limit::Steps)));
}

#[test]
#[cfg(unix)]
fn an_endless_json_file_is_read_only_up_to_the_limit() {
    let error = Engine::default().read_json("/dev/zero").unwrap_err();
    assert_eq!(limit_of(error), Some(Limit::SourceSize));
}

#[test]
fn a_limit_can_be_raised() {
    let deep = || nestings(1000).next().unwrap();
    assert_outcomes(Limits::default(), [(deep(), Err(Limit::Nesting))]);
    assert_outcomes(Limits::default().with(Limit::Nesting, 2000), [(deep(), Ok("1"))]);
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_and_not_waited_for() {
    let folder = expression("pipe", r#"file("pipe")"#).write();
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status();
    assert!(made.unwrap().success());
    let engine = Engine::builder(Default::default()).host(Host::default().allow_read(&folder));
    let module = engine.build().load_module(&folder).unwrap();
    let error = module.instantiate(Inputs::new()).unwrap().output("x").unwrap_err();
    assert!(error.to_string().contains("is never read"), "{error}");
}

#[test]
#[cfg(unix)]
fn an_endless_device_is_refused_and_not_read() {
    let engine = Engine::builder(Default::default()).host(Host::default().allow_read("/dev"));
    let error = engine.build().compile(r#"file("/dev/zero")"#).unwrap().eval(&()).unwrap_err();
    assert!(error.to_string().contains("is never read"), "{error}");
}

/// Prints the times that `docs/limits.md` draws on.
#[test]
#[cfg(all(unix, feature = "cli"))]
#[ignore = "a measurement: run it with --release"]
fn measure_with_the_default_limits() {
    let amplifiers = amplifiers(10_000_000).into_iter().map(|(case, _)| case);
    let refused = amplifiers.chain(COSTLY.iter().map(|work| repeated(work, 3)));
    let answered = long_inputs().into_iter().map(|(case, answer)| (case, Some(answer)));
    let wrong = refused.map(|case| (case, None)).chain(answered).filter_map(|(case, answer)| {
        let (folder, start) = (case.write(), std::time::Instant::now());
        let script = r#"ulimit -v 2097152; exec "$0" output --json --dialect "$1""#;
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_hcl-eval"), case.dialect.name()]);
        let output = shell.current_dir(&folder).output().unwrap();
        println!("{:5.2} s  {}", start.elapsed().as_secs_f64(), case.name);
        let report = String::from_utf8_lossy(&output.stderr);
        let is_right = match (answer, output.status.code()) {
            (None, Some(1)) => report.contains("error[limit]"),
            (Some(answer), Some(0)) => {
                let json = |text| serde_json::from_slice::<serde_json::Value>(text).unwrap();
                json(&output.stdout)["x"]["value"] == json(answer.as_bytes())
            }
            _ => false,
        };
        (!is_right).then(|| format!("{}: {}, {report:.200}", case.name, output.status))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}
