//! Runs a converted graph on rten, a pure-Rust runtime.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;

use anyhow::{Context, Result, anyhow};
use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value, op_registry};

pub const TOKEN_IDS: &str = "input_ids";
pub const TOKEN_TYPES: &str = "token_type_ids";

/// One single-threaded pool for each core. These models are too small for one sequence to keep
/// several cores busy, so each core takes whole sequences instead.
static WORKERS: LazyLock<Vec<Arc<ThreadPool>>> = LazyLock::new(|| {
    (0..worker_count()).map(|_| Arc::new(ThreadPool::with_num_threads(1))).collect()
});

pub fn worker_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// One tokenised text or pair, without padding.
pub struct Sequence {
    pub ids: Vec<i32>,
    pub types: Vec<i32>,
}

pub struct Network(Model);

impl Network {
    pub fn load(graph: &Path) -> Result<Self> {
        // Those that the converter writes. The linker drops all others.
        let operators = op_registry!(
            Add,
            Cast,
            DynamicQuantizeLinear,
            Gather,
            Gelu,
            Gemm,
            LayerNormalization,
            MatMul,
            MatMulInteger,
            Mul,
            ReduceMean,
            Reshape,
            Shape,
            Slice,
            Softmax,
            Tanh,
            Transpose
        );
        Ok(Self(ModelOptions::with_ops(operators).prepack_weights(true).load_file(graph)?))
    }

    /// The output row of each sequence, in order.
    pub fn run(&self, sequences: &[Sequence]) -> Result<Vec<Vec<f32>>> {
        if let [only] = sequences {
            return Ok(vec![self.run_one(only, None)?]);
        }
        // Longest first, so that the workers finish together.
        let mut order: Vec<usize> = (0..sequences.len()).collect();
        order.sort_by_key(|index| Reverse(sequences[*index].ids.len()));
        let next = AtomicUsize::new(0);
        let work = |pool: &Arc<ThreadPool>| {
            pool.run(|| {
                std::iter::from_fn(|| order.get(next.fetch_add(1, Ordering::Relaxed)))
                    .map(|index| {
                        Ok((*index, self.run_one(&sequences[*index], Some(pool.clone()))?))
                    })
                    .collect::<Result<Vec<_>>>()
            })
        };
        let mut rows = vec![Vec::new(); sequences.len()];
        thread::scope(|scope| {
            let workers: Vec<_> = WORKERS.iter().map(|pool| scope.spawn(|| work(pool))).collect();
            for worker in workers {
                for (index, row) in worker.join().map_err(|_| anyhow!("the model panicked"))?? {
                    rows[index] = row;
                }
            }
            Ok(rows)
        })
    }

    fn run_one(&self, sequence: &Sequence, pool: Option<Arc<ThreadPool>>) -> Result<Vec<f32>> {
        let mut inputs = Vec::new();
        for (name, values) in [(TOKEN_IDS, &sequence.ids), (TOKEN_TYPES, &sequence.types)] {
            let tensor = Value::from_shape([values.len()], values.clone())?;
            inputs.push((self.0.node_id(name)?, tensor.into()));
        }
        let options = RunOptions::default().with_thread_pool(pool);
        let output = self.0.run(inputs, self.0.output_ids(), Some(options))?.pop();
        let (_, row) = output.context("the model has no output")?.into_shape_vec::<f32, 2>()?;
        Ok(row)
    }
}
