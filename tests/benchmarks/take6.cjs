// Rounds a second of the npm package take6-engine: four players, random play, dealing included.
const { setup, moveAI, ended } = require("take6-engine");

function rate(wanted) {
  const began = process.cpuUsage();
  let rounds = 0;
  while (rounds < wanted) {
    let game = setup(4, {});
    while (!ended(game)) {
      game = moveAI(game, game.players.findIndex((player) => player.availableMoves));
    }
    rounds += game.round;
  }
  const { user, system } = process.cpuUsage(began);
  return rounds / ((user + system) / 1e6);
}

rate(3000); // Lets the compiler warm up.
console.log(rate(3000));
