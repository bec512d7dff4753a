//! Plays the actions on stdin under a seed, and prints their rewards: replay TASK SEED.

use agent::{Agent, Result, pb, play};

struct Script(std::vec::IntoIter<u32>);

impl Agent for Script {
    fn act(&mut self, contexts: &pb::Contexts) -> pb::Act {
        let actions = self.0.by_ref().take(contexts.count as usize).collect();
        pb::Act { actions, ..Default::default() }
    }

    fn learn(&mut self, rewards: &[f64]) {
        rewards.iter().for_each(|reward| println!("{reward}"));
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut args = pico_args::Arguments::from_env();
    let (task, seed) = (args.free_from_str()?, Some(args.free_from_str()?));
    let text = std::io::read_to_string(std::io::stdin())?;
    let actions = text.split_whitespace().map(|word| Ok(word.parse()?));
    let script = Script(actions.collect::<Result<Vec<_>>>()?.into_iter());
    let agent = "replay".into();
    let start = pb::Start { task, agent, seed, batch_size: 100, ..Default::default() };
    play(start, |_| script).await?;
    Ok(())
}
