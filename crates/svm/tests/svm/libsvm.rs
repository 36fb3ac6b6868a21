//! Agreement with libsvm's recorded output, and the readers of its files.

use plastiloc_svm::{
    ClassWeights, Classifier, Kernel, Samples, Svm,
    libsvm::{Data, read_data, read_model},
    ndarray::{Array2, array, s},
};
use proptest::prelude::*;

use crate::{largest_difference, seeded};

fn file(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn numbers(name: &str) -> Vec<f64> {
    let text = file(name);
    let lines = text.lines().filter(|line| !line.starts_with("labels"));
    lines.flat_map(str::split_whitespace).map(|field| field.parse().unwrap()).collect()
}

fn data(name: &str) -> Data {
    read_data(file(name).as_bytes(), 0).unwrap()
}

#[test]
fn training_and_loaded_models_agree_with_libsvm() {
    let polynomial = Kernel::Polynomial { gamma: 0.5, coef0: 1.0, degree: 3 };
    for (name, source, kernel, c, weights) in [
        ("rbf", "compositions.txt", Kernel::Rbf { gamma: 0.01 }, 3.0, vec![1.0, 2.0, 1.0]),
        ("linear", "compositions.txt", Kernel::Linear, 0.05, vec![1.0; 3]),
        ("polynomial", "rings.txt", polynomial, 2.0, vec![1.0; 2]),
    ] {
        let Data { features, classes, labels } = data(source);
        let samples = Samples::new(features.slice(s![..120, ..]), &classes[..120]).unwrap();
        let svm =
            Svm { kernel, c, class_weights: ClassWeights::Given(weights), ..Default::default() };
        let (ours, theirs) = (svm.solve(&samples).unwrap(), numbers(&format!("{name}.objectives")));
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(theirs) {
            assert!((ours.objective / theirs - 1.0).abs() < 1e-4, "{name}: {}", ours.objective);
        }
        let loaded = read_model(file(&format!("{name}.model")).as_bytes(), 0).unwrap();
        assert_eq!(loaded.labels, labels);
        for machines in [svm.fit_machines(&samples).unwrap(), loaded.machines] {
            let calls = machines.predict(features.slice(s![120.., ..])).unwrap();
            let calls = Vec::from_iter(calls.into_iter().map(|class| labels[class]));
            assert_eq!(calls, numbers(&format!("{name}.calls")), "{name}");
        }
    }
}

#[test]
fn coupled_probabilities_agree_with_libsvm() {
    let model = read_model(file("rbf.model").as_bytes(), 0).unwrap().calibrated.unwrap();
    let ours = model.probabilities(data("compositions.txt").features.slice(s![120.., ..])).unwrap();
    let theirs = Array2::from_shape_vec((120, 4), numbers("rbf.probabilities")).unwrap();
    // libsvm couples by iteration, which it ends at about this precision.
    assert!(largest_difference(&ours, &theirs.slice(s![.., 1..]).mapv(|p| p as f32)) < 5e-3);
}

#[test]
fn data_may_be_sparse_and_commented() {
    let data = read_data("# note\r\n+1 2:0.5 # more\r\n\n-1\n1\t1:-2e0".as_bytes(), 3).unwrap();
    assert_eq!(data.features, array![[0.0, 0.5, 0.0], [0.0, 0.0, 0.0], [-2.0, 0.0, 0.0]]);
    assert_eq!((data.classes, data.labels), (vec![1, 0, 1], vec![-1.0, 1.0]));
}

#[test]
fn errors_name_their_line() {
    for bad in ["x 1:1", "1 0:1", "1 2:1 2:1", "1 1:nan", "1 1:1e99", "1 1", "1 9999999:1"] {
        let error = read_data(format!("1 1:1\n{bad}\n").as_bytes(), 0).unwrap_err();
        assert!(error.to_string().starts_with("line 2: "), "{bad}: {error}");
    }
    let huge = read_data("1 1000000:1\n".repeat(300).as_bytes(), 0).unwrap_err();
    assert!(huge.to_string().starts_with("line 269: "), "{huge}");
    let error = |text: &str| read_model(text.as_bytes(), 0).unwrap_err().to_string();
    let model = file("rbf.model");
    assert_eq!(
        error(&model.replace("rbf", "sigmoid")),
        "line 2: `kernel_type sigmoid` is not supported"
    );
    assert!(
        error(model.trim_end().rsplit_once('\n').unwrap().0).contains("support vectors, found")
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_model_is_refused_or_answers(at in 0..300usize, text in "[-0-9e.: \n]{0,3}") {
        let mut model = file("rbf.model");
        model.replace_range(at..=at, &text);
        if let Ok(model) = read_model(model.as_bytes(), 0) {
            let query = Array2::zeros((1, model.machines.width()));
            let calls = model.machines.predict(query.view()).unwrap_or_default();
            prop_assert!(calls.iter().all(|&class| class < model.labels.len()));
        }
    }
}
