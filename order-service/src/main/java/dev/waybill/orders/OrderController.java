package dev.waybill.orders;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Size;
import java.net.URI;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.web.PagedModel;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = "/orders", produces = MediaType.APPLICATION_JSON_VALUE)
class OrderController {
    private final Orders orders;
    private final OrderRepository repository;

    OrderController(Orders orders, OrderRepository repository) {
        this.orders = orders;
        this.repository = repository;
    }

    @Operation(summary = "Place an order. A request that repeats an Idempotency-Key gets the same order.")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    ResponseEntity<Order.View> place(
            @RequestBody @Valid NewOrder request,
            @RequestHeader(name = "Idempotency-Key", required = false) @Size(min = 1, max = 255) @Nullable
                    String idempotencyKey) {
        Order.View order = orders.place(request, idempotencyKey);
        return ResponseEntity.created(URI.create("/orders/" + order.id())).body(order);
    }

    @Operation(summary = "Show an order.")
    @GetMapping("/{id}")
    Order.View get(@PathVariable UUID id) {
        return repository.findById(id).orElseThrow(() -> Orders.notFound(id)).view();
    }

    @Operation(summary = "List orders, newest first.")
    @GetMapping
    PagedModel<Order.View> list(
            @RequestParam(defaultValue = "0") @Min(0) @Max(1_000_000) int page,
            @RequestParam(defaultValue = "20") @Min(1) @Max(1000) int size) {
        return new PagedModel<>(repository
                .findAll(PageRequest.of(page, size, Sort.Direction.DESC, "createdAt", "id"))
                .map(Order::view));
    }

    @Operation(summary = "Cancel an order, and release its stock.")
    @PostMapping("/{id}/cancel")
    Order.View cancel(@PathVariable UUID id) {
        return orders.cancel(id);
    }
}
