import type { Spending } from '../../contract/status.ts';
import { formatCost, formatDay } from '../ui/format.ts';

/** A date with no time would be read as UTC, and be a day out in half the world. */
export const dayName = (day: string) => formatDay(new Date(`${day}T12:00`));

/** The next round amount, which halves to a round amount too. */
function ceiling(highest: number) {
  const unit = 10 ** Math.floor(Math.log10(highest));
  return unit * ([1, 2, 4, 6].find((step) => step * unit >= highest) ?? 10);
}

export function Chart({ days }: Pick<Spending, 'days'>) {
  const top = ceiling(Math.max(0.01, ...days.map(({ cost }) => cost ?? 0)));
  const marks = [0, Math.floor(days.length / 2), days.length - 1].flatMap((place) => days[place]?.day ?? []);
  return (
    <div className="card chart faint small figure">
      <div className="chart-scale">
        {[top, top / 2, 0].map((amount) => (
          <span key={amount}>{formatCost(amount)}</span>
        ))}
      </div>
      <div className="chart-bars">
        {days.map(({ day, cost }) => {
          const label = `${dayName(day)}: ${formatCost(cost)}`;
          return (
            <div key={day} role="img" aria-label={label} title={label}>
              {!!cost && <div style={{ height: `${(100 * cost) / top}%` }} />}
            </div>
          );
        })}
      </div>
      <div className="chart-days">
        {marks.map((day) => (
          <span key={day}>{dayName(day)}</span>
        ))}
      </div>
    </div>
  );
}
