//! Kernel ridge regression: a linear model that is fitted by solving one system of equations.

use super::vectors::dot;

/// Keeps near-duplicate examples from receiving huge opposite weights.
const RIDGE: f32 = 0.3;

/// The rows of the lower triangle `L` for which `L Lᵀ` is the examples' likenesses, plus the ridge.
pub struct Ridge(Vec<Vec<f32>>);

impl Ridge {
    /// `likeness` is asked only about an example and itself or an earlier one.
    pub fn fit(size: usize, likeness: impl Fn(usize, usize) -> f32) -> Self {
        let mut rows: Vec<Vec<f32>> = Vec::with_capacity(size);
        for index in 0..size {
            let mut row = Vec::with_capacity(index + 1);
            for (column, above) in rows.iter().enumerate() {
                row.push((likeness(index, column) - dot(&row, &above[..column])) / above[column]);
            }
            row.push((likeness(index, index) + RIDGE - dot(&row, &row)).max(RIDGE / 2.0).sqrt());
            rows.push(row);
        }
        Self(rows)
    }

    /// The weight of each example, given one value for each.
    pub fn solve(&self, mut values: Vec<f32>) -> Vec<f32> {
        for (index, row) in self.0.iter().enumerate() {
            values[index] = (values[index] - dot(&row[..index], &values[..index])) / row[index];
        }
        for (index, row) in self.0.iter().enumerate().rev() {
            values[index] /= row[index];
            let solved = values[index];
            values
                .iter_mut()
                .zip(&row[..index])
                .for_each(|(value, entry)| *value -= entry * solved);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solver_inverts_a_known_matrix() {
        let matrix = [[3.7, 2.0, 0.0], [2.0, 4.7, 1.0], [0.0, 1.0, 2.7]];
        let solved = Ridge::fit(3, |row, column| matrix[row][column]).solve(vec![0.0, -5.0, 7.0]);
        assert_eq!(
            solved.iter().map(|x| (x * 1000.0).round()).collect::<Vec<_>>(),
            [1000.0, -2000.0, 3000.0]
        );
    }
}
