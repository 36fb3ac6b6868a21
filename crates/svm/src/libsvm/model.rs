use std::{collections::BTreeMap, io::BufRead};

use plastiloc_core::Platt;

use super::{ReadError, text::Lines};
use crate::{
    Kernel, Machines, Storage, SvmModel,
    machines::{Machine, Parts, pairs_of},
    problem::MAX_CLASSES,
    support::Support,
};

/// The header fields that hold numbers.
const NUMERIC: [&str; 10] =
    ["degree", "gamma", "coef0", "nr_class", "total_sv", "rho", "label", "probA", "probB", "nr_sv"];

/// A classifier trained by libsvm.
#[derive(Debug, Clone)]
pub struct Model {
    /// Each class's label, in the file's order.
    pub labels: Vec<f64>,
    /// The machines. Their decision values have the opposite sign to libsvm's.
    pub machines: Machines,
    /// The same with probabilities, if it was trained with `-b 1`.
    pub calibrated: Option<SvmModel>,
}

/// Reads a `c_svc` or `nu_svc` model with a linear, polynomial or RBF kernel, which will take at
/// least `width` features.
pub fn read_model(reader: impl BufRead, width: usize) -> Result<Model, ReadError> {
    let mut header = Header::read(Lines::new(reader))?;
    let kernel = header.kernel()?;
    let classes = header.counts("nr_class", 1)?[0];
    if !(2..=MAX_CLASSES).contains(&classes) {
        return Err(header.lines.error("`nr_class` must be from 2 to 1,024"));
    }
    let pairs = classes * (classes - 1) / 2;
    let (labels, offsets) = (header.numbers("label", classes)?, header.numbers("rho", pairs)?);
    let curves = header.fields.contains_key("probA").then(|| header.curves(pairs)).transpose()?;
    let mut starts = vec![0];
    header
        .counts("nr_sv", classes)?
        .iter()
        .for_each(|count| starts.push(starts[starts.len() - 1] + count));

    let rows = header.lines.rows(classes - 1, width.max(1))?;
    let (vectors, expected) = (rows.features.view(), starts[classes]);
    if vectors.nrows() != expected {
        let found = vectors.nrows();
        return Err(header
            .lines
            .error(format!("expected {expected} support vectors, found {found}")));
    }
    let present = Vec::from_iter(0..classes);
    let machines = pairs_of(&present).zip(offsets).map(|([low, high], offset)| {
        // A vector has a coefficient for each class but its own.
        let side = |class: usize, column: usize| {
            (starts[class]..starts[class + 1]).map(move |row| (row, column))
        };
        let terms = side(low, high - 1).chain(side(high, low));
        let terms = terms
            .map(|(row, column)| (row as u32, -rows.leading[row * (classes - 1) + column] as f32));
        Machine { terms: terms.collect(), bias: offset as f32 }
    });
    let mut machines = Vec::from_iter(machines);
    let (origin, support) = if kernel == Kernel::Linear {
        (vec![0.0; vectors.ncols()], Support::of_weights(vectors, &mut machines)?)
    } else {
        let origin = kernel.origin(vectors);
        let support =
            Support::new(Storage::Bits16, vectors, &Vec::from_iter(0..expected), &origin)?;
        (origin, support)
    };
    let machines =
        Machines::try_from(Parts { kernel, classes, present, origin, support, machines })?;
    let calibrated = curves.map(|curves| SvmModel { machines: machines.clone(), curves });
    Ok(Model { labels, machines, calibrated })
}

struct Header<R> {
    lines: Lines<R>,
    kernel: String,
    fields: BTreeMap<String, Vec<f64>>,
}

impl<R: BufRead> Header<R> {
    fn read(mut lines: Lines<R>) -> Result<Self, ReadError> {
        let (mut kernel, mut fields) = (String::new(), BTreeMap::new());
        while let Some(text) = lines.next()? {
            match Vec::from_iter(text.split_ascii_whitespace())[..] {
                ["SV"] => return Ok(Self { lines, kernel, fields }),
                ["svm_type", "c_svc" | "nu_svc"] => {}
                ["kernel_type", name @ ("linear" | "polynomial" | "rbf")] => kernel = name.into(),
                [name, ref values @ ..] if NUMERIC.contains(&name) => {
                    let numbers = values.iter().map(|value| lines.number(value));
                    fields.insert(name.to_owned(), numbers.collect::<Result<_, _>>()?);
                }
                _ => return Err(lines.error(format!("`{:.40}` is not supported", text.trim()))),
            }
        }
        Err(lines.error("the file ends before the line `SV`"))
    }

    fn numbers(&self, name: &str, count: usize) -> Result<Vec<f64>, ReadError> {
        let values = self.fields.get(name).filter(|values| values.len() == count).cloned();
        values.ok_or_else(|| {
            self.lines.error(format!("the header needs `{name}` with {count} value(s)"))
        })
    }

    fn counts(&self, name: &str, count: usize) -> Result<Vec<usize>, ReadError> {
        let whole = |value: f64| (f64::from(value as u32) == value).then_some(value as usize);
        let counts: Option<_> = self.numbers(name, count)?.into_iter().map(whole).collect();
        counts
            .ok_or_else(|| self.lines.error(format!("the header's `{name}` must be whole numbers")))
    }

    fn kernel(&self) -> Result<Kernel, ReadError> {
        let number = |name| self.numbers(name, 1).map(|values| values[0] as f32);
        match self.kernel.as_str() {
            "linear" => Ok(Kernel::Linear),
            "rbf" => Ok(Kernel::Rbf { gamma: number("gamma")? }),
            "polynomial" => Ok(Kernel::Polynomial {
                gamma: number("gamma")?,
                coef0: number("coef0")?,
                degree: self.counts("degree", 1)?[0] as u32,
            }),
            _ => Err(self.lines.error("the header needs `kernel_type`")),
        }
    }

    fn curves(&self, pairs: usize) -> Result<Vec<Platt>, ReadError> {
        let curves = self.numbers("probA", pairs)?.into_iter().zip(self.numbers("probB", pairs)?);
        Ok(curves.map(|(a, b)| Platt { slope: -a as f32, intercept: b as f32 }).collect())
    }
}
