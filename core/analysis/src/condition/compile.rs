//! Holds a parsed condition against a session's names, so that no slip passes as "no match".

use super::names::{Names, Source, Variable};
use super::syntax::{Mistake, Spelt};
use super::tree::{Condition, Number, Test, Text};
use footwork_session::nearest;
use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};
use std::cmp::Ordering;

type Result<T> = std::result::Result<T, Mistake>;

impl Condition {
    pub fn new(typed: &str, names: &Names) -> Result<Self> {
        let spelt = Spelt::of(typed)?;
        let (variables, optional, notes) = Default::default();
        let mut compiler = Compiler { spelt: &spelt, names, variables, optional, notes };
        let test = compiler.test(&spelt.parse()?)?;
        Ok(Self { test, variables: compiler.variables, notes: compiler.notes })
    }
}

struct Compiler<'a> {
    spelt: &'a Spelt,
    names: &'a Names,
    variables: Vec<Variable>,
    /// The keys that `is defined` has asked about so far. The session may lack those.
    optional: Vec<String>,
    notes: Vec<String>,
}

/// `a.b` for both `a.b` and `a["b"]`. None for what is no name.
fn key(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Var(it) => Some(it.id.into()),
        Expr::GetAttr(it) => Some(format!("{}.{}", key(&it.expr)?, it.name)),
        Expr::GetItem(it) => Some(format!("{}.{}", key(&it.expr)?, quoted(&it.subscript_expr)?)),
        _ => None,
    }
}

fn quoted<'e>(expr: &'e Expr) -> Option<&'e str> {
    if let Expr::Const(it) = expr { it.value.as_str() } else { None }
}

fn comparison(op: BinOpKind) -> Option<CompareOpKind> {
    Some(match op {
        BinOpKind::Eq => CompareOpKind::Eq,
        BinOpKind::Ne => CompareOpKind::Ne,
        BinOpKind::Lt => CompareOpKind::Lt,
        BinOpKind::Lte => CompareOpKind::Lte,
        BinOpKind::Gt => CompareOpKind::Gt,
        BinOpKind::Gte => CompareOpKind::Gte,
        BinOpKind::In => CompareOpKind::In,
        _ => return None,
    })
}

fn not(test: Test) -> Test {
    Test::Not(test.into())
}

impl<'a> Compiler<'a> {
    fn test(&mut self, expr: &Expr) -> Result<Test> {
        match expr {
            Expr::UnaryOp(it) if matches!(it.op, UnaryOpKind::Not) => self.test(&it.expr).map(not),
            Expr::BinOp(it) => match (it.op, comparison(it.op)) {
                (BinOpKind::ScAnd, _) => {
                    Ok(Test::All(vec![self.test(&it.left)?, self.test(&it.right)?]))
                }
                (BinOpKind::ScOr, _) => {
                    Ok(Test::Any(vec![self.test(&it.left)?, self.test(&it.right)?]))
                }
                (_, Some(op)) => self.compare(op, &it.left, &it.right),
                _ => Err(self.no_comparison(expr)),
            },
            // Such as `100 < speed < 200`.
            Expr::Compare(it) => {
                let lefts = [&it.expr].into_iter().chain(it.ops.iter().map(|each| &each.expr));
                let each = lefts.zip(&it.ops).map(|(left, to)| self.compare(to.op, left, &to.expr));
                each.collect::<Result<_>>().map(Test::All)
            }
            Expr::Test(it) if it.name == "defined" && it.args.is_empty() => {
                let Some(key) = key(&it.expr) else {
                    return Err(self.spelt.refuse(&it.expr, "expected a name before `is defined`"));
                };
                self.optional.push(key.clone());
                let variable = self.variable(&it.expr, key)?;
                Ok(Test::Defined(variable.map_or(Source::NOTHING, |it| it.source.clone())))
            }
            // A game sends its flags as numbers.
            _ if key(expr).is_some() && !self.is_text(expr) => {
                Ok(Test::Numbers(Ordering::is_ne, [self.number(expr)?, Number::Constant(0.0)]))
            }
            _ => Err(self.no_comparison(expr)),
        }
    }

    fn no_comparison(&self, expr: &Expr) -> Mistake {
        self.spelt.refuse(expr, "expected a comparison, such as `speed > 900`")
    }

    fn compare(&mut self, op: CompareOpKind, left: &Expr, right: &Expr) -> Result<Test> {
        let are_texts = self.is_text(left) || quoted(right).is_some() && self.is_unknown(left);
        let accepts = match op {
            CompareOpKind::In => return self.within(left, right),
            CompareOpKind::NotIn => return self.within(left, right).map(not),
            CompareOpKind::Eq if are_texts => return self.equal(left, right),
            CompareOpKind::Ne if are_texts => return self.equal(left, right).map(not),
            CompareOpKind::Eq => Ordering::is_eq,
            CompareOpKind::Ne => Ordering::is_ne,
            CompareOpKind::Lt => Ordering::is_lt,
            CompareOpKind::Lte => Ordering::is_le,
            CompareOpKind::Gt => Ordering::is_gt,
            CompareOpKind::Gte => Ordering::is_ge,
        };
        Ok(Test::Numbers(accepts, [self.number(left)?, self.number(right)?]))
    }

    fn equal(&mut self, left: &Expr, right: &Expr) -> Result<Test> {
        let texts = [self.text(left)?, self.text(right)?];
        for (name, text) in [(left, right), (right, left)] {
            self.note_if_never(name, text, "is never", |known, text| known == text);
        }
        Ok(Test::Equal(texts))
    }

    fn within(&mut self, left: &Expr, right: &Expr) -> Result<Test> {
        let items = match right {
            Expr::List(it) => &it.items,
            Expr::Tuple(it) => &it.items,
            _ => {
                let texts = [self.text(left)?, self.text(right)?];
                self.note_if_never(right, left, "never contains", |known, it| known.contains(it));
                self.note_if_never(left, right, "is never in", |known, it| it.contains(known));
                return Ok(Test::Within(texts));
            }
        };
        if items.is_empty() {
            return Err(self.spelt.refuse(right, "the list is empty"));
        }
        let each = items.iter().map(|item| self.compare(CompareOpKind::Eq, left, item));
        each.collect::<Result<_>>().map(Test::Any)
    }

    fn note_if_never(
        &mut self,
        name: &Expr,
        text: &Expr,
        never: &str,
        fits: fn(&str, &str) -> bool,
    ) {
        let text = quoted(text).filter(|text| !text.is_empty());
        let (Some(Variable { name, texts: Some(known), .. }), Some(text)) = (self.find(name), text)
        else {
            return;
        };
        if !known.iter().any(|known| fits(known, text)) {
            let near = nearest(text, known.iter().map(|known| &**known));
            let hint = near.map_or(String::new(), |near| format!("; the nearest is \"{near}\""));
            self.note(format!("`{name}` {never} \"{text}\" in this session{hint}"));
        }
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn number(&mut self, expr: &Expr) -> Result<Number> {
        let spelt = self.spelt;
        let refuse = |cause: String| Err(spelt.refuse(expr, cause));
        let of = |function: fn(f64, f64) -> f64, a, b| Ok(Number::Of(function, Box::new([a, b])));
        if let Some(key) = key(expr) {
            return match self.variable(expr, key)? {
                Some(Variable { name, texts: Some(_), .. }) => {
                    refuse(format!("expected a number, but `{name}` is text"))
                }
                found => Ok(Number::Read(found.map_or(Source::NOTHING, |it| it.source.clone()))),
            };
        }
        match expr {
            Expr::Const(it) => match (f64::try_from(it.value.clone()), quoted(expr)) {
                (Ok(number), _) => Ok(Number::Constant(number)),
                (_, Some(text)) => refuse(format!("expected a number, but \"{text}\" is text")),
                _ if it.value.is_none() => refuse("write `is defined` or `is not defined`".into()),
                _ => Ok(Number::Constant(it.value.is_true().into())),
            },
            Expr::UnaryOp(it) if matches!(it.op, UnaryOpKind::Neg) => {
                of(|a, b| a - b, Number::Constant(0.0), self.number(&it.expr)?)
            }
            Expr::BinOp(it) => {
                let function: fn(f64, f64) -> f64 = match it.op {
                    BinOpKind::Add => |a, b| a + b,
                    BinOpKind::Sub => |a, b| a - b,
                    BinOpKind::Mul => |a, b| a * b,
                    BinOpKind::Div => |a, b| a / b,
                    BinOpKind::FloorDiv => |a, b| (a / b).floor(),
                    BinOpKind::Rem => f64::rem_euclid,
                    BinOpKind::Pow => f64::powf,
                    _ => return refuse("expected a number".into()),
                };
                of(function, self.number(&it.left)?, self.number(&it.right)?)
            }
            Expr::Call(it) => match (key(&it.expr).as_deref(), &it.args[..]) {
                (Some("abs"), [CallArg::Pos(a)]) => {
                    of(|a, _| a.abs(), self.number(a)?, Number::Constant(0.0))
                }
                (Some("sqrt"), [CallArg::Pos(a)]) => {
                    of(|a, _| a.sqrt(), self.number(a)?, Number::Constant(0.0))
                }
                (Some(name @ ("min" | "max")), [CallArg::Pos(a), CallArg::Pos(b)]) => {
                    let function = if name == "min" { f64::min } else { f64::max };
                    of(function, self.number(a)?, self.number(b)?)
                }
                _ => refuse("the functions are abs(a), sqrt(a), min(a, b) and max(a, b)".into()),
            },
            _ => refuse("expected a number".into()),
        }
    }

    fn text(&mut self, expr: &Expr) -> Result<Text> {
        if let Some(text) = quoted(expr) {
            return Ok(Text::Constant(text.into()));
        }
        let key = key(expr).ok_or_else(|| self.spelt.refuse(expr, "expected text in quotes"))?;
        match self.variable(expr, key)? {
            Some(Variable { name, texts: None, .. }) => {
                Err(self.spelt.refuse(expr, format!("expected text, but `{name}` is a number")))
            }
            found => Ok(Text::Read(found.map_or(Source::NOTHING, |it| it.source.clone()))),
        }
    }

    fn find(&self, expr: &Expr) -> Option<&'a Variable> {
        self.names.get(&key(expr)?)
    }

    fn is_unknown(&self, expr: &Expr) -> bool {
        key(expr).is_some() && self.find(expr).is_none()
    }

    fn is_text(&self, expr: &Expr) -> bool {
        quoted(expr).is_some() || self.find(expr).is_some_and(|it| it.texts.is_some())
    }

    /// None for a name that the session lacks, and may.
    fn variable(&mut self, expr: &Expr, key: String) -> Result<Option<&'a Variable>> {
        if let Some(variable) = self.names.get(&key) {
            if self.variables.iter().all(|known| known.name != variable.name) {
                self.variables.push(variable.clone());
            }
            return Ok(Some(variable));
        }
        let all = self.names.all();
        let near = nearest(&key, all.iter().map(|it| &*it.name)).unwrap_or_default();
        let lacks = format!("this session has no `{key}`; the nearest name is `{near}`");
        if self.optional.contains(&key) {
            self.note(lacks);
            return Ok(None);
        }
        let mut texts = all.iter().flat_map(|it| it.texts.iter().flatten());
        Err(match texts.find(|text| text.eq_ignore_ascii_case(&key)) {
            Some(text) => self.spelt.refuse(expr, format!("text needs quotes: write \"{text}\"")),
            None => Mistake { lacking: Some(key), ..self.spelt.refuse(expr, lacks) },
        })
    }
}
