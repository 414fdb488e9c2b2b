// A serial receiver that feeds a queue and a filter.
module top(input clk, input reset, input rx, input take, output reg [19:0] sum, output empty);
  reg [1:0] state; reg [9:0] ticks; reg [2:0] bits; reg [7:0] shift;
  reg [7:0] queue [0:15]; reg [3:0] head, tail; reg [7:0] taps [0:2];
  assign empty = head == tail;
  always @(posedge clk) begin
    ticks <= ticks == 867 ? 0 : ticks + 1;
    if (reset) begin state <= 0; head <= 0; tail <= 0; end
    else if (ticks == 0) case (state)
      0: if (!rx) begin state <= 1; bits <= 0; end
      1: begin shift <= {rx, shift[7:1]}; bits <= bits + 1; if (bits == 7) state <= 2; end
      default: begin queue[head] <= shift; head <= head + 1; state <= 0; end
    endcase
    if (take && !empty) begin
      tail <= tail + 1; taps[0] <= queue[tail]; taps[1] <= taps[0]; taps[2] <= taps[1];
      sum <= taps[0] * 23 + taps[1] * taps[2] - (sum >> 3);
    end
  end
endmodule
