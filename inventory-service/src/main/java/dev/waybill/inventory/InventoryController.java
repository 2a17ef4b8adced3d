package dev.waybill.inventory;

import dev.waybill.support.Identifier;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping(produces = MediaType.APPLICATION_JSON_VALUE)
class InventoryController {
    record NewStock(
            @NotNull @Min(0) @Max(1_000_000_000_000L) Long available) {}

    record StockLevel(String productId, long available) {}

    private final StockRepository stock;
    private final InventoryRecordRepository records;

    InventoryController(StockRepository stock, InventoryRecordRepository records) {
        this.stock = stock;
        this.records = records;
    }

    @Operation(summary = "Set how many units of a product can be reserved.")
    @PutMapping("/stock/{productId}")
    StockLevel set(@PathVariable @Identifier String productId, @RequestBody @Valid NewStock request) {
        stock.set(productId, request.available());
        return new StockLevel(productId, request.available());
    }

    @Operation(summary = "Show how many units of a product can be reserved.")
    @GetMapping("/stock/{productId}")
    StockLevel get(@PathVariable @Identifier String productId) {
        return stock.findById(productId)
                .map(product -> new StockLevel(productId, product.available()))
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "There is no stock for the productId " + productId + "."));
    }

    @Operation(summary = "Show what inventory did about an order; empty until the order has arrived.")
    @GetMapping("/inventory-records")
    List<InventoryRecord.View> records(@RequestParam UUID orderId) {
        return records.findByOrderIdIn(List.of(orderId)).stream()
                .map(InventoryRecord::view)
                .toList();
    }
}
